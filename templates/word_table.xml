{% macro cell(text, mark, span, align, head=false, fill=none, merge=none, keep=false) %}
<w:tc><w:tcPr>{% if span > 1 %}<w:gridSpan w:val="{{ span }}"/>{% endif %}{% if merge %}<w:vMerge w:val="{{ merge }}"/>{% endif %}
{% if head %}<w:tcBorders><w:bottom w:val="single" w:sz="6" w:color="152935"/></w:tcBorders>{% endif %}
{% if fill %}<w:shd w:val="clear" w:color="auto" w:fill="{{ fill }}"/>{% endif %}{% if head %}<w:vAlign w:val="bottom"/>{% endif %}</w:tcPr>
<w:p><w:pPr>{% if keep %}<w:keepNext/>{% endif %}<w:spacing w:before="20" w:after="20" w:line="240" w:lineRule="auto"/><w:jc w:val="{{ align }}"/><w:rPr><w:sz w:val="16"/></w:rPr></w:pPr>
<w:r><w:rPr>{% if head or fill %}<w:color w:val="264A60"/>{% endif %}<w:sz w:val="16"/></w:rPr><w:t>{{ text }}</w:t></w:r>
{% if mark %}<w:r><w:rPr><w:sz w:val="16"/><w:vertAlign w:val="superscript"/></w:rPr><w:t>{{ mark }}</w:t></w:r>{% endif %}</w:p></w:tc>
{% endmacro %}
<w:tbl xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">
<w:tblPr>
<w:tblW w:w="{{ widths | sum }}" w:type="dxa"/><w:jc w:val="center"/>
<w:tblBorders><w:bottom w:val="single" w:sz="6" w:color="152935"/><w:insideH w:val="single" w:sz="2" w:color="D5DADF"/></w:tblBorders>
<w:tblLayout w:type="fixed"/>
<w:tblCellMar><w:left w:w="70" w:type="dxa"/><w:right w:w="70" w:type="dxa"/></w:tblCellMar>
</w:tblPr>
<w:tblGrid>{% for width in widths %}<w:gridCol w:w="{{ width }}"/>{% endfor %}</w:tblGrid>
{% for row in head %}
{% set level = loop.index0 %}
<w:tr><w:trPr><w:cantSplit/><w:tblHeader/></w:trPr>
{% for each in row %}
{{ cell(each.text if each.row == level else "", "", each.columns, grid.alignment(each), head=true, merge=each.rows > 1 and ("restart" if each.row == level else "continue"), keep=true) }}
{% endfor %}
</w:tr>
{% endfor %}
{% for line in grid.body %}
{% set keep = unbroken or loop.first %}
<w:tr><w:trPr><w:cantSplit/></w:trPr>
{% for each in line.heads %}{{ cell(each.text, each.mark, each.columns, "left", fill="E6E9EC", keep=keep) }}{% endfor %}
{% for entry in line.entries %}{{ cell(entry.text, entry.mark, 1, "left" if entry.format.kind == "text" else "right", keep=keep) }}{% endfor %}
</w:tr>
{% endfor %}
</w:tbl>

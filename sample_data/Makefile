# make -j2 builds every sample report in reports/, and rebuilds only those whose data or spec has changed.
LDA_REPORT ?= $(firstword $(wildcard ../.venv/bin/lda-report) lda-report)
REPORTS = wdbc wdbc_paper anaemia skewed wavelets

all: $(REPORTS:%=reports/%.pdf)

reports/%.pdf: %.csv %.yaml | reports
	$(LDA_REPORT) run $^ -o $@

reports/wdbc_%.pdf: wdbc.csv wdbc_%.yaml | reports
	$(LDA_REPORT) run $^ -o $@

reports/wavelets.pdf: reports/wavelets.csv wavelets.yaml
	$(LDA_REPORT) run $^ -o $@

reports/wavelets.csv: synthetic_images/labels.csv $(wildcard synthetic_images/*.png) | reports
	$(LDA_REPORT) features $< -o $@

reports:
	mkdir -p $@

.PHONY: all

from lda_report.cli import main

main()

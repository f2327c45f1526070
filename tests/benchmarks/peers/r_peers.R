# The same work in R: Rscript r_peers.R TASK FILE FOLDER_OF_THIS_SCRIPT
arguments <- commandArgs(trailingOnly = TRUE)
values <- data.table::fread(arguments[2], data.table = FALSE)
group <- factor(values$group)
values$group <- NULL

result <- switch(arguments[1],
  lda = {
    values <- as.matrix(values)
    list(MASS::lda(values, group), MASS::lda(values, group, CV = TRUE))
  },
  stepwise = klaR::greedy.wilks(values, group, niveau = 0.05),
  report = rmarkdown::render(file.path(arguments[3], "report.Rmd"), output_file = "peer.html",
                             output_dir = getwd(), intermediates_dir = tempdir(), quiet = TRUE)
)

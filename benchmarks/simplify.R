# Learn C5.0's rule set, and print the seconds by its own clock, its held-out accuracy and its conditions.
# Rscript simplify.R CASES.csv TRAINING_ROWS
arguments <- commandArgs(trailingOnly = TRUE)
cases <- read.csv(arguments[1], na.strings = "", stringsAsFactors = TRUE)
training <- seq_len(as.integer(arguments[2]))
findings <- cases[names(cases) != "Hasil_Diagnosis"]
diagnoses <- cases$Hasil_Diagnosis

model <- C50::C5.0(findings[training, ], diagnoses[training], rules = TRUE)
cat(
  sub(".*Time: ([0-9.]+) secs.*", "\\1", model$output),
  mean(predict(model, findings[-training, ]) == diagnoses[-training]),
  sum(startsWith(strsplit(model$rules, "\n")[[1]], "type="))
)

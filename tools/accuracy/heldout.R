# Writes the held-out tables that R's packages ship, as CSV, into the given folder.
folder <- commandArgs(trailingOnly = TRUE)[1]

shipped <- function(name, package) {
  place <- new.env()
  data(list = name, package = package, envir = place)
  get(name, place)
}

# The label is the combination of the named columns. Those in `drop` number the
# rows or give the label away.
save_table <- function(name, package, label, drop = NULL, file = name) {
  table <- shipped(name, package)
  class <- interaction(table[label], sep = "-")
  table <- cbind(table[setdiff(names(table), c(label, drop))], class)
  write.csv(table, file.path(folder, paste0(file, ".csv")), row.names = FALSE)
}

save_table("Pima.tr", "MASS", "type", file = "Pima")
save_table("Pima.te", "MASS", "type", file = "Pima.test")
save_table("synth.tr", "MASS", "yc", file = "synth")
save_table("synth.te", "MASS", "yc", file = "synth.test")
save_table("crabs", "MASS", c("sp", "sex"), "index")
save_table("cats", "MASS", "Sex")
save_table("birthwt", "MASS", "low", "bwt")
save_table("infert", "datasets", "case", c("stratum", "pooled.stratum"))
save_table("Sonar", "mlbench", "Class")
save_table("Vehicle", "mlbench", "Class")
save_table("HouseVotes84", "mlbench", "Class")
save_table("Soybean", "mlbench", "Class")
save_table("Zoo", "mlbench", "type")

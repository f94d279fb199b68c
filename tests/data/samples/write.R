# Writes the samples that R makes, with the packages bit64, data.table, haven and tibble. Run it in this folder.
cohort <- read.csv("cohort.csv", na.strings = "", stringsAsFactors = TRUE, encoding = "UTF-8")
for (name in c("entry", "cancer", "seen")) cohort[[name]] <- as.Date(cohort[[name]])
saveRDS(cohort, "cohort.rds")
fit <- lm(risk ~ age, cohort)
save(fit, cohort, file = "cohort.RData", compress = "xz")
write.table(cohort, "cohort.txt")
haven::write_sas(cohort |> transform(race = as.character(race), town = as.character(town)), "cohort.sas7bdat")

types <- tibble::tibble(
  logical = c(TRUE, NA, FALSE),
  integer = c(1L, NA, 3L),
  double = c(0.5, NA, NaN),
  text = c("Malmö", NA, iconv("Genève", "UTF-8", "latin1")),
  factor = addNA(factor(c("low", NA, "high"), levels = c("low", "high"), ordered = TRUE)),
  numbered = factor(c(10, NA, 20)),
  as_character = as.character(c(7L, NA, 9L)),
  falling = 3:1,
  long = bit64::as.integer64(c("1152921504606846977", NA, "3")),
  date = as.Date(c("2010-04-23", NA, "1937-03-01")),
  whole_date = data.table::as.IDate(date),
  infinite_date = date + c(0, 0, Inf),
  tokyo = as.POSIXct(c("2010-04-23 00:30", NA, "1937-03-01 00:30"), tz = "Asia/Tokyo"),
  zoneless = .POSIXct(as.numeric(tokyo)),
  weeks = as.difftime(c(1, NA, 2), units = "weeks"),
  scaled = scale(c(1, NA, 3), scale = FALSE),
  labelled = haven::labelled(c(1, haven::tagged_na("a"), 2), c(Yes = 1, No = 2, Refused = haven::tagged_na("a"))),
  spss = haven::labelled_spss(c(1, 9, 98), c(Yes = 1, Refused = 9), na_values = 9, na_range = c(90, 99)),
  list = list(1:2, NULL, function() stop("never run")),
  matrix = matrix(1:6, 3),
  frame = data.frame(a = 1:3),
  complex = c(1i, 2i, 3i),
  bytes = c("\xff", "\x81", "")
)
saveRDS(types, "types.rds", compress = "bzip2")

women <- data.table::data.table(id = 1:2, age = c(50, 60), key = "id")
visits <- data.frame(age = 70, age = 71, row.names = "Ann", check.names = FALSE)
save(women, visits, file = "two.RData", version = 2)
saveRDS(list(women = women, visits = visits), "two.rds", compress = FALSE)
saveRDS(1:3, "vector.rds")

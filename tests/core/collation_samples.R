# Writes collation_samples.json: texts, and their ranks in R. Run it from this folder.
icuSetCollate(locale = "root")
set.seed(1)
letters_in <- function(...) intToUtf8(c(...), multiple = TRUE)
pools <- list(
  ascii = letters_in(32:126),
  french = strsplit("aàâAÀæÆcçÇeéèêëEÉiîïoôœŒuùûü -'’", "")[[1]],
  digits = strsplit("0129 .,-+<>([%€$²½٣", "")[[1]],
  latin = c(letters_in(0xa0:0x24f, 0x1e00:0x1eff), "a", "e", "s", "z"),
  ligatures = c(letters_in(0xfb00:0xfb06, 0x132, 0x133, 0x1c4:0x1cc), strsplit("fisSßẞlL·ŀj™№", "")[[1]]),
  marks = c("e", "E", "é", "a", "и", "й", letters_in(0x300, 0x301, 0x306, 0x308, 0xad, 0x200b, 1, 9, 10)),
  signs = letters_in(0x2000:0x2064, 0x20a0:0x20bf, 0x2190:0x2200, 0x1f600:0x1f620, 0xe000:0xe002),
  greek = letters_in(0x391:0x3a1, 0x3a3:0x3ce),
  cyrillic = letters_in(0x400:0x45f),
  semitic = letters_in(0x5d0:0x5ea, 0x621:0x63a, 0x641:0x64a),
  indic = letters_in(0x905:0x939, 0x93e:0x94d),
  thai = letters_in(0xe01:0xe10, 0xe30:0xe35, 0xe40:0xe44, 0xe48),
  east = letters_in(0x3041:0x3060, 0x30a1:0x30c0, 0x30fc, 0x4e00:0x4e40, 0x9f90:0x9fa5, 0x3400:0x3405, 0xac00:0xac40, 0xff21)
)
pools$all <- unlist(pools)
word <- function(pool) paste(sample(pool, sample(4, 1), replace = TRUE), collapse = "")
samples <- lapply(pools, function(pool) {
  texts <- unique(replicate(300, word(pool)))
  list(texts = texts, ranks = rank(texts, ties.method = "min"))
})
jsonlite::write_json(samples, "collation_samples.json")

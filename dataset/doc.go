// Package dataset turns tables, as people have them, into batches of numbers
// and classes.
//
// [Open] reads delimited text, ARFF, LIBSVM and NumPy files, plain or gzipped;
// [FromMatrix] and [FromRows] take data that is in memory. Either gives a
// [Source], whose [Source.Scan] streams the rows in memory that does not grow
// with their number.
//
// # Training
//
// Unless [Options] say otherwise, a source finds the separator, the header and
// the label, turns text with few values into indicator columns, and leaves out
// ids, dates, free text, mostly empty columns and incomplete rows. It guesses
// from the first rows and checks the guess against all of them. The [Report]
// says what it did, and holds the [Schema] that a model needs to read other
// tables the same way.
//
// # Errors
//
// Bad data gives an [*Error] that names the file, line and column. Where an
// option settles the matter, the message names it as the study command spells
// it: --label for [Options.Label], and so on.
package dataset

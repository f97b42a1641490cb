// Package dataset turns tables, as people have them, into batches of numbers
// and classes.
//
// [Open], [OpenFS] and [FromReader] read delimited text, Excel workbooks, ARFF, LIBSVM
// and NumPy files, plain or gzipped. [FromMatrix] and [FromRows] take numbers that are in
// memory, and [FromRecords] text and numbers. Each gives a [Source], which streams
// a file's rows in memory that does not grow with their number. Data from
// anywhere else implements [Rows].
//
// # Training
//
// Unless [Options] say otherwise, a source finds the separator, the header and
// the label, turns text with few values into indicator columns, and leaves out
// ids, dates, free text, mostly empty columns and rows with no label. It guesses
// from the first rows and checks the guess against all of them. The [Report]
// says what it did, and holds the [Schema] that a model needs to read other
// tables the same way.
//
// # Errors
//
// Bad data gives an [*Error] that names the file, line and column. Where an
// option settles the matter, the message names it, and so does an [*OptionError]
// in the error's chain.
package dataset

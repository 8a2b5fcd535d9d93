"""What the reader says of the input that it passed over."""

from andon.base.messages import Phrase

IGNORED_FILES = Phrase("tables.ignored_files", "Ignored, as no table has that name: {files}.")
IGNORED_LOOKALIKE = Phrase("tables.ignored_lookalike", "Ignored {file}. If it is the {table} table, name it {table}.")
IGNORED_UNREADABLE = Phrase("tables.ignored_unreadable", "Ignored a file that could not be read. {fault}")
IGNORED_COLUMNS = Phrase(
    "tables.ignored_columns", "Ignored columns of {file}: {columns}.", one="Ignored a column of {file}: {columns}."
)
IGNORED_MISSPELT = Phrase(
    "tables.ignored_misspelt", "Ignored the column {header} of {file}. If it is {column}, name it {column}."
)
IGNORED_SETTINGS = Phrase("supply.read.ignored_settings", "Ignored in settings: {names}.")
ENCODING = Phrase(
    "tables.encoding", "{file} is not in Unicode and was read as {encoding}. If names look wrong, save it as CSV UTF-8."
)
HEADERS_READ = Phrase("tables.headers_read", "In {file}, read {columns}.")
HEADER_AS = Phrase("tables.header_as", "{header} as {column}")
SKIPPED_ROWS = Phrase(
    "tables.skipped_rows",
    "Passed over {count} rows of {file} that hold totals, units, comments or the header again: rows {rows}.",
    one="Passed over row {rows} of {file}, which holds a total, units, a comment or the header again.",
)
AND_MORE = Phrase("tables.and_more", "and {count} more")

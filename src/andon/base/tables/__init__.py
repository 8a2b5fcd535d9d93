"""The one reader and writer of users' tables.

Reading has three steps: files to `Sheet`s of text, sheets to `TextTable`s under a desk's own column names,
and those to `TypedTable`s. A desk that knows another system's layout makes its own `TextTable`s from sheets.
"""

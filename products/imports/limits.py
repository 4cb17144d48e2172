"""What an import accepts. docs/importing.md states the same figures."""

from opinions.method import MOST_CHARACTERS

GB = 1024**3
FILE_BYTES = 2 * GB
UNPACKED_BYTES = 8 * GB
PACKING_RATIO = 1000
# A workbook is read whole.
WORKBOOK_UNPACKED_BYTES = GB // 2
ARCHIVE_MEMBERS = 1000
RECORD_CHARACTERS = 64 * 1024**2
NESTING = 32
TEXT_CHARACTERS = MOST_CHARACTERS

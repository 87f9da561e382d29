"""Files and data sets."""

from pyglmr.base.files.datasets import data
from pyglmr.base.files.delimited import (
    read_csv,
    read_csv2,
    read_delim,
    read_delim2,
    read_table,
    type_convert,
)
from pyglmr.base.files.folders import file_copy, file_remove, file_rename, list_files, unlink
from pyglmr.base.files.paths import (
    basename,
    dir_create,
    dirname,
    download_file,
    file_exists,
    file_path,
    getwd,
    gzfile,
    setwd,
    tempdir,
    tempfile,
    text_connection,
    url,
)
from pyglmr.base.files.plain import read_lines, scan
from pyglmr.base.files.readr import (
    readr_read_csv,
    readr_read_csv2,
    readr_read_delim,
    readr_read_table,
    readr_read_tsv,
)
from pyglmr.base.files.saved import load, read_rds
from pyglmr.base.files.saving import save, save_rds
from pyglmr.base.files.workbooks import excel_sheets, read_excel
from pyglmr.base.files.writing import write_csv, write_csv2, write_table

__all__ = [
    "basename",
    "data",
    "dir_create",
    "dirname",
    "download_file",
    "excel_sheets",
    "file_copy",
    "file_exists",
    "file_path",
    "file_remove",
    "file_rename",
    "getwd",
    "gzfile",
    "list_files",
    "load",
    "read_csv",
    "read_csv2",
    "read_delim",
    "read_delim2",
    "read_excel",
    "read_lines",
    "read_rds",
    "read_table",
    "readr_read_csv",
    "readr_read_csv2",
    "readr_read_delim",
    "readr_read_table",
    "readr_read_tsv",
    "save",
    "save_rds",
    "scan",
    "setwd",
    "tempdir",
    "tempfile",
    "text_connection",
    "type_convert",
    "unlink",
    "url",
    "write_csv",
    "write_csv2",
    "write_table",
]

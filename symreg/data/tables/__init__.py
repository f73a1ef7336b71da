"""Tables in files: delimited text, workbooks and Parquet. Importing a module of this folder loads Polars."""

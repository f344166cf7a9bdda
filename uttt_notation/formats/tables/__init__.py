"""The formats made of rows and columns: CSV, workbooks and Parquet."""

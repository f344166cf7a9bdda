"""Reads and writes the file formats that store tables: CSV, Excel workbooks and Parquet.

These modules only get the cells in and out of a file. The package table_layouts finds the games among the cells.
"""

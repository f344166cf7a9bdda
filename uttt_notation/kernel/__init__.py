"""The kernel is the part of the library that is written in C, for speed. This package lets Python call it.

The C sources are in src/. Each module here wraps a group of the kernel's functions, and mirrors the C structs that
those functions use. A mirror must keep the order and the sizes of its struct's fields.

Many calls take a batch of games as flat arrays with *offsets*. The items of game n are then those from `offsets[n]` up
to `offsets[n + 1]`.
"""

"""What the reader and the writer of weights files share. docs/weights.md describes the format."""

VERSION = 1
MAX_BYTES = 64_000_000
TABLE_ENCODING = "float64le-zlib-base64"

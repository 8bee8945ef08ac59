"""The TOML files that describe boards, implementations and the rows to record."""

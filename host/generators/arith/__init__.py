"""Arithmetic that several curves share, as steps of scalar programs."""

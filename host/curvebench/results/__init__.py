"""Result files: their format, and gathering one as a run goes."""

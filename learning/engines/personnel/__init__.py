"""Personnel changes in Chinese notices: rules that advise the CRF on the tags, and rules that make the records.

Import the modules inside on first use, so that other section types never wait for their expressions to compile.
"""

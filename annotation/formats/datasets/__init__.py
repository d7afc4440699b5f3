"""Datasets for research: tables, a codebook and a datasheet, in the formats that historians and economists open."""

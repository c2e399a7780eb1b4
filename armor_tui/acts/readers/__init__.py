"""Code for what the catalogue cannot say as data. An entry names one of these functions as its `reader`."""

"""The part of a proof that is about acts. It takes them to be independent of the text of a call."""

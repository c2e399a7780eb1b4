"""Steps that span several screens. Each imports its screens when it runs, to keep the first frame quick."""

"""Patents as people have them: numbers, exports, drafts, and the store that they are imported into."""

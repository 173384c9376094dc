"""The neural networks behind the encoders. Importing this package imports torch, which takes a second or two.

BERT and DeBERTa-v3 are written out here: importing transformers takes longer than judging a pair, and its DeBERTa does
far more arithmetic than a classifier needs. Any other model runs through transformers.
"""

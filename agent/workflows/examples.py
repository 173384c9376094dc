"""The bundled example. Its texts and notes are invented and model-written."""

from pathlib import Path

NOTES = Path(__file__).resolve().parents[2] / "evals" / "data" / "notes"
NOTICE = "The example's two patents and its background notes are invented and model-written."
A = (
    "A greenhouse controller reads the moisture of the soil in each bed. When a bed is dry, a solar pump sends water "
    "to it through a florbic gate. The controller forecasts the next day's demand from a weather report."
)
B = (
    "A greenhouse controller senses how moist the soil of every bed is. When a bed is dry, a solar pump sends water "
    "to it through a one-way check valve. The controller predicts the following day's demand from a weather report."
)

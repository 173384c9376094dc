"""A short reference and claims to chart against it. Both are invented and model-written."""

REFERENCE = """\
[0001] The valve 10 has a housing 12 made of copper. A helical spring 14 presses a ball 16 against a seat 18.

[0002] The wall of the housing is 3 mm thick and the bore is 20 mm wide. The housing is annealed at 300 to 600 °C.

[0003] A thermocouple 20 measures the temperature of the water. The controller 22 sends a command to the pump 24.

[0004] Four bolts secure the lid to the housing. An infrared lamp dries the lid. The ball is polished after it is \
coated."""

CLAIMS = """1. A valve comprising: a housing made of copper; and a helical spring that presses a ball against a seat.
2. The valve of claim 1, further comprising a display that shows an acidity.
3. The valve of claim 1, wherein the wall of the housing is 2 to 5 mm thick."""

UNCLEAR = "The controller sends an order to the pump."

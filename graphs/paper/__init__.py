"""The paper's arms."""

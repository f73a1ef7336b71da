"""The formulas as books print them: their symbols' spellings, and numbers on which a printed formula can be tried."""

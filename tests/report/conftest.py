from tests.report.rounds import first_round, road, second_round

__all__ = ["first_round", "road", "second_round"]

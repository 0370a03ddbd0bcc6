"""The paper's experiments and open-set figures, on any labelled recordings."""

from gaitid.evaluation.data import CannotEvaluate, Clip, DataSet
from gaitid.evaluation.ranking import Cover
from gaitid.evaluation.running import Evaluation, evaluate
from gaitid.evaluation.simulated import simulate
from gaitid.evaluation.sources import load

__all__ = ["CannotEvaluate", "Clip", "Cover", "DataSet", "Evaluation", "evaluate", "load", "simulate"]

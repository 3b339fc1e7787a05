"""All that `learning` may use of the engine, beside the public errors."""

# ruff: noqa: F401, I001

# Values, and the way in and out through the public classes.
from wyb._api.arguments import ArgumentError
from wyb._api.values import inner, public_weights
from wyb._eval.auto.slots import slots_of
from wyb._eval.auto.survey import survey
from wyb._eval.auto.wiring import Wiring
from wyb._eval.tuning import RANGES as TUNING_RANGES
from wyb._eval.inputs import AUTO, MAX_TABLE, Inputs, read_features
from wyb._eval.feature_rows import rows_of, written_rows
from wyb._eval.nnue import Network
from wyb._eval.weights import Weights, create_weights, load_weights
from wyb._rules.game import Game
from wyb._base.digests import digest_of
from wyb._rules.game_loader import load_game
from wyb._rules.position import Position

# Agents, and the games that they play.
from wyb._arena.workers.choice import make_executor
from wyb._arena.workers.executor import ClusterError
from wyb._arena.workers.executor import Executor
from wyb._play.agent import Agent, SearchAgent, tuning_of
from wyb._play.agent_spec import files_in, game_of, weights_of
from wyb._arena.openings_file import OpeningsFile
from wyb._play.openings import Opening, OpeningJudge, judge_of
from wyb._play.played_game import PlayedGame, play_level_pair
from wyb._play.playout import Trace, result_for_first_side
from wyb._play.replay import marks_of, replay
from wyb._play.self_play import SearchedNodes, SelfPlay
from wyb._protocols.opponents import make_opponent, refuse_unused_referee
from wyb._search.conventions import DECIDED
from wyb._search.searcher import Searcher
from wyb._search.settings import ADAPTIVE, LIMITS, Limit, SearchSettings
from wyb._search.turn import NO_LEAF

# Verdicts, records and the run folder.
from wyb._arena import run_folder
from wyb._arena.deadline import Deadline
from wyb._arena.identity import code_of, describe, edits
from wyb._arena.match import compare
from wyb._arena.psq import read_games
from wyb._arena.records import Record
from wyb._arena.result import MatchResult, elo_or_bound, elo_text
from wyb._arena.sprt import Sprt

# A learner's own kernels.
from wyb._compiler.libraries import compile_library, plain_kernel
from wyb._compiler.memory import Bytes, Floats, Ints, Singles, Struct, Words, words
from wyb._compiler.primitives import advance
from wyb._rules import calls as rules
from wyb._rules.calls import NativeGame

# Plumbing.
from wyb._base.command_line import command_line, resuming
from wyb._base.errors import choices, first_fault, no_effect
from wyb._base.files import PathLike, check_writable, claim, clear_drafts, unreadable, unwritable
from wyb._base.files import read_text, write_atomically
from wyb._base.interrupts import uninterrupted
from wyb._base.outputs import WEIGHTS, check_output, same_file, write_output
from wyb._base.progress import Show, progress_bar
from wyb._base.seeds import derive_seed

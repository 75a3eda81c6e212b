"""Users' own strategies, in plain Python or compiled. A player carries its plug-in whole, so workers need no file."""

from strategies.plugins.compiling import may_ignore_ctrl_c
from strategies.plugins.loading import PluginFailure, names_a_plugin, player_for, player_from_file

__all__ = ["PluginFailure", "may_ignore_ctrl_c", "names_a_plugin", "player_for", "player_from_file"]

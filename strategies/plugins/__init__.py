"""Users' own strategies, in plain Python or compiled. A player carries its plug-in whole, so workers need no file."""

from strategies.plugins.loading import PluginFailure, names_a_plugin, player_for, player_from_file

__all__ = ["PluginFailure", "names_a_plugin", "player_for", "player_from_file"]

/* This header declares how a name that someone typed is matched with the players of a game.

   Names must be in Unicode's normal form NFD, in which an accent is a character of its own. */
#ifndef UTTT_PLAYER_NAMES_H
#define UTTT_PLAYER_NAMES_H

#include "scanning.h"

enum { NO_PLAYER = -1 };

/* Return the side of the player with this name, or NO_PLAYER if it fits neither player, or both. If nobody has exactly
   that name, a shortened one will do, such as "Ben M." for "Ben Miller". A player without a name has an empty one. */
int find_player_side(Bytes name, const Bytes players[2]);

#endif

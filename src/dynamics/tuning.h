// Every constant that the solver was tuned by. They hold for all scenes. Lengths are for a person, and shrink with
// smaller bodies by sn_contact_traits.unit. docs/architecture.md explains the terms.
#ifndef SN_DYNAMICS_TUNING_H
#define SN_DYNAMICS_TUNING_H

/// The mean reach of a person's parts, m.
static const float SN_PERSON_SIZE = 0.18f;

// An island takes as many substeps as keep all of these, divided by the world's quality.
static const float SN_LONGEST_SUBSTEP = 1 / 59.0f; ///< s.
static const float SN_JOINTED_TRAVEL = 0.4f;       ///< Against what is near, in sizes of the tree.
static const float SN_LOOSE_TRAVEL = 0.5f;         ///< The same for a loose body, which has no joints to bend.
static const float SN_SUBSTEP_TURN = 0.4f;         ///< rad.
static const float SN_REFUSED_TURN = 0.6f;
static const float SN_CUT = 1.3f;
static const float SN_MOST_CUT = 4;
static const float SN_UNSOLVED_CUT = 2;
static const float SN_SHORTEST_SUBSTEP = 1 / 1919.0f; ///< s. Wins over the others.
// One flailing limb must not slow a whole pile, so that bound rises with an island's trees, from this many up to here.
static const float SN_SMALL_ISLAND = 4;
static const float SN_LARGE_ISLAND = 16;
static const float SN_PINNED_PACE = 2; ///< Pins pull chains taut, which takes this many times the substeps.

// A substep ends when its rows are met to within these, or when its passes run out.
static const float SN_LENGTH_TOLERANCE = 1e-4f; ///< m in a substep,
static const float SN_ANGLE_TOLERANCE = 1e-3f;  ///< or rad,
static const float SN_TRAVEL_TOLERANCE = 0.02f; ///< plus this share of the island's travel.
static const float SN_CHORD_TOLERANCE = 1;      ///< For the chords of turning bodies, in angle tolerances.
static const float SN_FRICTION_TOLERANCE = 1;   ///< For friction, in length tolerances.
static const float SN_FRICTION_EXCESS = 1.02f;  ///< A joint whose friction is over its bound by this factor
static const float SN_EXCESS_TOLERANCE = 0.1f;  ///< is held to this share of the tolerance.
static const float SN_LOOSE_TOLERANCE =
    0.1f; ///< The share for contacts of loose bodies, which are cheap and easily judged.
static const float SN_SLIP_RELIEF = 0.98f;
static const float SN_IDLE_SHARE = 0.5f;
static const float SN_HESITANT = 0.3f;
static const float SN_IMPACT = 0.004f;
static const float SN_MOST_PASSES = 12;
static const float SN_RELEASING_PASSES = 8; ///< After these, rows only come on, so the set cannot cycle.
static const float SN_STRAGGLERS = 0.1f; ///< Unmet rows that are let pass, for each tree of an island after its first.
static const float SN_STRAGGLING_SUBSTEPS = 7;

// Weights: the masses that active rows act with.
static const float SN_WEIGHT_RATIO = 1e4f;   ///< To a body's least inertia: about as much as floats can carry.
static const float SN_CARRIED_WEIGHT = 100;  ///< To the inertia that hangs on a joint.
static const float SN_MUTUAL_WEIGHT = 0.5f;  ///< To the reduced mass of two dynamic bodies.
static const float SN_MUTUAL_WEIGHT_CAP = 1; ///< To the mass of the lighter tree.
static const float SN_PIN_WEIGHT_CAP = 1;    ///< The same for a pin.
static const float SN_CONTACT_GIVE = 1e-3f;  ///< A contact's weight grows until its load would sink it this far, m,
static const float SN_MUTUAL_GIVE = 5e-4f;
static const float SN_WEIGHT_BAND = 1.5f;
static const float SN_MUTUAL_GRIP = 3e-4f;
static const float SN_FALL = 1;
static const float SN_LIMIT_GIVE = 5e-3f;   ///< and a limit's likewise, rad.
static const float SN_CONTACT_GRIP = 3e-4f; ///< How far friction gives before it slips, m,
static const float SN_JOINT_GRIP = 1e-3f;   ///< or rad.

// The share of its force that a row in need of repair forgets with each substep, so that rows which contradict each
// other stay bounded.
static const float SN_LEAK = 0.1f;
static const float SN_MUTUAL_LEAK = 0.12f;
static const float SN_PIN_WEIGHT = 0.1f;
static const float SN_PIN_GIVE = 1e-3f;
static const float SN_PIN_SHARE = 1;
static const float SN_PIN_RECOVERY = 0.1f;

// Small errors are taken back through the velocities.
static const float SN_RECOVERY = 0.5f;        ///< The share of an error in each substep,
static const float SN_MUTUAL_RECOVERY = 0.1f; ///< or this between dynamic bodies, whose rows lag and would ring,
static const float SN_RECOVERY_SPEED = 0.02f; ///< at no more than this, m/s,
static const float SN_RECOVERY_SHARE = 0.05f; ///< plus this share of the island's speed.

// Errors past these are repaired at the end of the step, by a move that leaves the velocities alone.
static const float SN_REPAIR_DEPTH = 2e-3f;          ///< m.
static const float SN_REPAIR_MUTUAL_DEPTH = 1.6e-3f; ///< m.
static const float SN_REPAIR_PIN_GAP = 2e-4f;        ///< m.
static const float SN_REPAIR_ANGLE = 0.007f;         ///< rad.
static const float SN_REPAIR_ROUNDS = 4;             ///< A repair that turned a body far is checked in its turn.
static const float SN_CHECKED_REPAIR = 0.1f;
static const float SN_CHECKED_TURN = 0.1f; ///< A step that ends with a larger turn in a substep is checked, rad.
static const float SN_EASE_SPEED = 0.3f;   ///< At which slack is taken up, m/s,
static const float SN_EASE_SPIN = 1.5f;    ///< or rad/s.
static const float SN_REPAIR_SPEED = 0.8f; ///< No repair moves a body faster than this plus the island's speed, m/s.
static const float SN_REPAIR_TURN = 0.2f;
static const float SN_REPAIR_TENSION = 4;
static const float SN_REPAIR_SHARE = 4;

/// Contacts are made this far apart, m, plus what the bodies may travel in a substep.
static const float SN_CONTACT_MARGIN = 0.005f;
static const float SN_MUTUAL_MARGIN_SHARE = 0.25f; ///< Of the island's travel, for a body that is struck meanwhile.

/// The share of a body's tension that is taken implicitly, once it is too much for the body's inertia.
static const float SN_TENSION_SHARE = 0.5f;

/// The share by which turning may raise a body's rotational energy in a substep.
static const float SN_TURN_ENERGY = 0.002f;

/// Slower impacts do not bounce, m/s.
static const float SN_BOUNCE_SPEED = 0.4f;

// An island sleeps when every outline in it has been slower than this for this long.
static const float SN_SLEEP_SPEED = 0.01f; ///< m/s.
static const float SN_SLEEP_TIME = 0.5f;   ///< s.

#endif

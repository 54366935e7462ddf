/** The rules of a verdict. docs/methods.md gives the reason for each. */

/** A control pushes an axis by this many times its limit. */
export const CONTROL_STEP = 10;
/** A control must raise the held-out score by this many times its scatter. */
export const CONTROL_MARGIN = 3;
/** Where it does not, the axis's std becomes this many of its steps. */
export const UNCHECKED_STEPS = 5;
/** Beyond this many times the limit, the data knows less about a direction than a tape measure, and the guess stands. */
export const UNINFORMED = 5;
/** An axis has converged when its last change is within its std, or within this share of its limit. */
export const NEGLIGIBLE_CHANGE = 0.02;
/** Held-out residuals may be this many times the training ones, with this share of their inliers. */
export const MOST_HELD_OUT_GROWTH = 2;
export const LEAST_HELD_OUT_INLIERS = 0.5;
/** Residuals may be this many times what the sensor's own noise allows. */
export const MOST_MISFIT = 3;
/** The share of returns that may lie where the other sensor sees empty space. Without turns nothing else tells. */
export const MOST_CONFLICT = { still: 0.02, turned: 0.1 };
/** With less than this share of its returns on the other's surfaces, a LiDAR hardly shares a view with it. */
export const SLIVER = 0.05;
/** A rival alignment fits too when it has this share of the best one's support, and not clearly more conflict. */
export const RIVAL_SUPPORT = 0.8;
export const RIVAL_CONFLICT = { times: 2, plus: 0.005 };
/** Alignments closer than this, in metres and radians, are one answer. */
export const DISTINCT = { translation: 0.15, rotation: 0.03 };
/** A guess speaks for an alignment this near, and against one this many times farther. */
export const NEAR_GUESS = { translation: 0.4, rotation: 0.35 };
export const FAR_FROM_GUESS = 2.5;
/** Two routes to one answer may differ by this many stds. The rest of their gap is added to the std. */
export const CROSS_CHECK_STDS = 3;
/** In radians. Noise alone can seem to give an angle this well, so beyond it the angle may be anything. */
export const FREE_ANGLE = 0.03;
/** The same for a shift, in metres, and how far the guess, or zero, may then be from the truth. */
export const FREE_SHIFT = 0.2;
export const GUESS_SPREAD = 1;
/** In s/s. No quartz drifts so fast: such a clock was being stepped or slewed, and a line does not describe it. */
export const MOST_DRIFT = 2.5e-4;

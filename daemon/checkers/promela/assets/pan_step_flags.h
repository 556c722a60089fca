/* What a simulation's plan says of a statement. Both pan_steps.h and the plan's writer read this.
 */
enum { SPIND_ASIDE = 1, SPIND_PRIVATE = 2, SPIND_OPTIONAL = 4 };

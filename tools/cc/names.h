/* redux-cc has other names. redux-gcc and redux-clang choose the real compiler. CMake takes "redux-" for a
 * toolchain's prefix, and so looks for redux-gcc-ar and the like to archive with link-time optimisation. */
#ifndef CC_NAMES_H
#define CC_NAMES_H

/* Does not return if the name is an archiver's. */
void act_on_name(int argc, char **argv);

#endif

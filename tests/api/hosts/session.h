#ifndef SESSION_H
#define SESSION_H

#include <usm/usm.h>

/* Makes a context if there is none, and uses it. Gives an error's message, or NULL and a digest of the
 * product. */
typedef const char* session_function(usm_context** context, char** arguments, uint64_t* result);

#endif

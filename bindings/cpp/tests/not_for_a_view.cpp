// Must not compile when USE writes to the view, or makes one of a temporary's bytes.
#include <ohbf.hpp>

void use(ohbf::view &v) { (void)v, USE; }

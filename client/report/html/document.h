/* One self-contained page: the styles, the scripts, and the data that they draw. */
#pragma once

#include "spind/json.h"

/* data.page is "run", "class" or "feedback"; assets/main.js picks the view by it. */
GString *document_html(const cJSON *data);

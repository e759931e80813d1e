/* The tags of XML that was edited by hand: a bare & or <, a lost quote or an unclosed element do no
 * harm. It checks no nesting and expands no entity that a file defines. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { TAG_ATTRIBUTES_MAX = 32 };

typedef struct {
    const char *at;
    size_t size;
} TextSlice;

typedef struct {
    TextSlice name;        /* without its prefix */
    bool closes, is_empty; /* </name>, <name/> */
    int line;
    TextSlice names[TAG_ATTRIBUTES_MAX], values[TAG_ATTRIBUTES_MAX];
    int attribute_count;
} Tag;

typedef struct {
    const char *at; /* UTF-8 with a terminator */
    int line;
} TagScanner;

/* False at the end of the text. */
bool tags_next(TagScanner *scanner, Tag *tag);
/* Names match in any case. */
bool tag_is(const Tag *tag, const char *name);
/* These give clean text with no blanks around it. False if the attribute is absent or empty. */
bool tag_attribute(const Tag *tag, const char *name, char *out, size_t size);
/* What stands between the last tag and the next. */
void tags_text(const TagScanner *scanner, char *out, size_t size);

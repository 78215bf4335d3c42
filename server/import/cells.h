/* Cells that do not hold what their author meant, or that belong to no team. */
#ifndef SERVER_IMPORT_CELLS_H
#define SERVER_IMPORT_CELLS_H

enum cell_kind {
    CELL_PLAIN,
    CELL_ERROR,       /* #NAME?, for a name that was taken for a formula */
    CELL_ROUNDED,     /* 2.02301E+11: digits are lost */
    CELL_NUMBER,      /* 20230001.0, or 20,230,001 */
    CELL_DATE,        /* 1-Mar, for mar1 */
    CELL_DITTO,       /* the same as above */
    CELL_PLACEHOLDER, /* none */
    CELL_TOTAL,       /* Total: 3 teams */
    CELL_NOTE,        /* Exported on ... */
};

/* What the text looks like. It may be NULL. */
enum cell_kind cell_kind_of(const char *text);

#endif

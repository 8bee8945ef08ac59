/* This back end replaces nothing in backend_api.h. */

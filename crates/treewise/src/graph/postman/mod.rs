//! Postman walks.

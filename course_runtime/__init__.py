"""The engines behind checks, live figures and questions. They never import `course_lib`."""

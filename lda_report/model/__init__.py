"""One `fit`, used by the report and by every validation fold, and the saved model that scores new cases."""

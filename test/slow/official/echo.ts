export default ({ id }) => ({ id });

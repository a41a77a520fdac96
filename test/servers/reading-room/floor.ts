export default ({ floor, wing }) => ({ floor, wing });
